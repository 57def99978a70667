# Script: turns the OpenCL file SOURCE into the header OUTPUT, which holds it as the string NAME.
# Its `#include "..."` lines are replaced by those files, found below ROOT.
file(READ ${SOURCE} text)
while(text MATCHES "#include \"([^\"]+)\"")
  set(line "${CMAKE_MATCH_0}")
  file(READ ${ROOT}/${CMAKE_MATCH_1} included)
  string(REPLACE "${line}" "${included}" text "${text}")
endwhile()
string(HEX "${text}" hex)
string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
file(WRITE ${OUTPUT} "static const char ${NAME}[] = {${bytes}0};\n")
