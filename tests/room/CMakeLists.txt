flamewalk_test(room USES room)
