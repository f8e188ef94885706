PROGRAM = comic
SOURCES = comic.c comic.shader
CFLAGS = -O2 -g

include $(shell pkg-config --print-errors --variable=makefile goldrast)
