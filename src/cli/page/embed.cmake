# Joins the page's files into one, and writes that to OUTPUT as C. It is an array and not a string,
# since MSVC limits the length of those.

cmake_minimum_required(VERSION 3.24)
set(folder ${CMAKE_CURRENT_LIST_DIR})
file(READ ${folder}/index.html page)

string(REGEX MATCHALL "<link rel=\"stylesheet\"[^>]*>" links "${page}")
foreach(link ${links})
  string(REGEX MATCH "[a-z]+\\.css" name "${link}")
  file(READ ${folder}/${name} style)
  string(REPLACE "${link}" "<style>\n${style}</style>" page "${page}")
endforeach()

# Appends a module to `script`, after those that it imports. They all end up in one scope.
function(add_module name)
  if(name IN_LIST modules)
    return()
  endif()
  list(APPEND modules ${name})
  file(READ ${folder}/${name} source)
  string(REGEX MATCHALL "} from \"\\./[a-z]+\\.js" imports "${source}")
  foreach(import ${imports})
    string(REGEX MATCH "[a-z]+\\.js" imported "${import}")
    add_module(${imported})
  endforeach()
  string(REGEX REPLACE "\nimport {[^;]*;" "" source "${source}")
  set(script "${script}\n${source}" PARENT_SCOPE)
  set(modules ${modules} PARENT_SCOPE)
endfunction()

add_module(main.js)
string(REPLACE " src=\"main.js\">" ">${script}" page "${page}")

string(HEX "${page}" digits)
string(REGEX REPLACE "................................" "\\0\n" rows "${digits}")
string(REGEX REPLACE "[0-9a-f][0-9a-f]" "0x\\0," bytes "${rows}")
file(WRITE ${OUTPUT} "#include \"cli/view/page.h\"\n\nconst unsigned char PAGE_TEMPLATE[] = {\n${bytes}0};\n")
