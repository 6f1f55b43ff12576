foreach(folder script headless window mirror xr)
    add_subdirectory(${folder})
endforeach()
