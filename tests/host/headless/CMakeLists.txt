flamewalk_gpu_test(headless USES headless)
