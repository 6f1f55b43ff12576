flamewalk_test(text USES text)
