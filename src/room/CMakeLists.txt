flamewalk_library(room SOURCES geometry.c marking.c room_file.c USES base LINKS deps::cjson)
flamewalk_embed(flamewalk_room default_room_json "${PROJECT_SOURCE_DIR}/assets/room.json")
