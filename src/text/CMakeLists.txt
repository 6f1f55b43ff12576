flamewalk_library(text SOURCES fit.c font.c shorten.c stb_truetype.c USES base LINKS deps::stb)
flamewalk_embed(flamewalk_text font_file "${FLAMEWALK_FONT}")
