flamewalk_gpu_test(mirror USES mirror LINKS test_desktop)
