foreach(folder script headless window xr)
    add_subdirectory(${folder})
endforeach()
