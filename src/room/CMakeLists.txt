flamewalk_library(room
    SOURCES geometry.c marking.c merging.c room_file.c room_file_write.c scanned_walls.c
    USES base
    LINKS deps::cjson)
flamewalk_embed(flamewalk_room default_room_json "${PROJECT_SOURCE_DIR}/assets/room.json")
