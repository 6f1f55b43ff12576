flamewalk_gpu_test(mirror LINUX_ONLY USES mirror LINKS test_desktop)
