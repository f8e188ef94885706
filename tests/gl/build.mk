# make gl    the OpenGL backend: build/libgoldrast-gl.a, and the command on it, build/goldrast-gl
#
# Its tests need EGL, so they are a program of their own. EGL_LIBS= (empty) leaves them out, as happens
# anyway without the library, or with a sanitizer, which would report on the driver.
EGL_LIBS ?= $(if $(filter /%,$(shell $(CC) -print-file-name=libEGL.so)),-lEGL)
GL_LIBRARIES = $(BUILD)/libgoldrast-gl.a $(LIBRARIES)
LINK_GL = $(LINK) $(EGL_LIBS)
GL_OBJECTS = $(call objects,$(filter-out tests/gl/main.c,$(wildcard tests/gl/*.c)))

.PHONY: gl need-egl test-gl
gl: $(BUILD)/goldrast-gl

$(GL_OBJECTS): | need-egl
need-egl:
	@test -n '$(EGL_LIBS)' || { echo 'EGL is missing (Debian: libegl-dev and libgl1-mesa-dri)' >&2; exit 1; }

$(BUILD)/libgoldrast-gl.a: $(GL_OBJECTS)
	$(ARCHIVE)

$(BUILD)/goldrast-gl: $(BUILD)/obj/tests/gl/main.o $(GL_LIBRARIES)
	$(LINK_GL)

$(BUILD)/run-gl-tests: $(call objects,$(call sources,tests/gl/checks) tests/support/test.c \
    tests/support/command.c) $(GL_LIBRARIES)
	$(LINK_GL)

GL_PROGRAMS = $(addprefix $(BUILD)/,run-gl-tests goldrast-gl goldrast-bench goldrast-bench-gl)
everything: $(if $(EGL_LIBS),$(GL_PROGRAMS))

ifneq ($(filter $(ONLY)%,tests/gl/),)
test: test-gl
endif
ifneq ($(if $(findstring -fsanitize,$(CFLAGS)),,$(EGL_LIBS)),)
test-gl: $(GL_PROGRAMS) $(BUILD)/goldrast
	GOLDRAST_BUILD=$(BUILD) $(BUILD)/run-gl-tests
else
test-gl:
	@echo 'skip the OpenGL backend and the replay of exports: they need EGL (libegl-dev) and no sanitizer'
endif
