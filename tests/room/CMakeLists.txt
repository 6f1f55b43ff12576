flamewalk_test(room USES room)
flamewalk_test(scans USES room)
