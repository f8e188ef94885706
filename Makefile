# make            the command, build/goldrast
# make gallery    render every case to build/gallery
# make test       run the tests; ONLY=tests/sampler builds and runs just the files under a path
#
# BUILD names the output folder. ONLY_ISA=avx512 makes a quick build for this machine alone.

BUILD ?= build
CFLAGS ?= -O2
HOST_CC ?= $(CC)
HOST_CFLAGS ?= -O1
MAKEFLAGS += -j$(shell getconf _NPROCESSORS_ONLN) --no-builtin-rules
.SECONDARY:
.DELETE_ON_ERROR:
.PHONY: all test gallery clean

include rasterizer/lanes/variants.mk

WARNINGS = -Wall -Wextra -Wshadow -Wconversion -Wdouble-promotion -Wstrict-prototypes -Wmissing-prototypes \
    -Wvla -Wformat=2 -Wno-missing-field-initializers $(WERROR)
LANGUAGE = -std=gnu11 -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE -D_DARWIN_C_SOURCE -I.
COMPILE = $(CC) $(LANGUAGE) -I$(BUILD)/gen $(WARNINGS) -fPIC -pthread -MMD -MP $(CPPFLAGS) $(CFLAGS) $(GR_FLOAT_FLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -pthread -lm
SHADERC = $(BUILD)/goldrast-shaderc

# Sources are found by their names: NAME.lanes.c and NAME.shader are compiled once per variant, and
# the text of a NAME.html, NAME.js or NAME.css is the string gr_text_NAME_html and so on.
sources = $(sort $(shell find $(1) -name '*.c' -o -name '*.shader' -o -name '*.html' -o -name '*.js' \
    -o -name '*.css' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out %.lanes.c,$(filter %.c,$(1)))) \
    $(patsubst %,$(BUILD)/obj/%.o,$(filter %.html %.js %.css,$(1))) \
    $(foreach v,$(GR_VARIANTS),$(patsubst %.lanes.c,$(BUILD)/obj/%.$(v).o,$(filter %.lanes.c,$(1))) \
        $(patsubst %,$(BUILD)/obj/%.$(v).o,$(filter %.shader,$(1))))

RASTERIZER = $(filter-out rasterizer/compiler/%,$(call sources,rasterizer))
COMMAND = $(filter-out golden/main.c,$(call sources,scenes techniques golden))
LIBRARIES = $(BUILD)/libgoldrast-command.a $(BUILD)/libgoldrast.a

all: $(BUILD)/goldrast

$(BUILD)/goldrast: $(BUILD)/obj/golden/main.o $(LIBRARIES)
	$(LINK)

$(BUILD)/libgoldrast.a: $(call objects,$(RASTERIZER))
$(BUILD)/libgoldrast-command.a: $(call objects,$(COMMAND))
$(LIBRARIES):
	@rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

define variant_rules
$(BUILD)/obj/%.$(1).o: %.lanes.c
	@mkdir -p $$(@D)
	$$(COMPILE) $$(GR_FLAGS_$(1)) -c $$< -o $$@
$(BUILD)/obj/%.shader.$(1).o: $(BUILD)/gen/%.shader.c
	@mkdir -p $$(@D)
	$$(COMPILE) $$(GR_FLAGS_$(1)) -c $$< -o $$@
endef
$(foreach v,$(GR_VARIANTS),$(eval $(call variant_rules,$(v))))

define text_rule
$(BUILD)/obj/%.$(1).o: %.$(1)
	@mkdir -p $$(@D)
	{ echo 'const char gr_text_$$(*F)_$(1)[] = {'; od -An -v -td1 $$< | sed 's/[0-9][0-9]*/&,/g'; echo '0};'; } | \
	    $$(CC) -w -fPIC -x c -c - -o $$@
endef
$(foreach kind,html js css,$(eval $(call text_rule,$(kind))))

$(BUILD)/gen/%.shader.c: %.shader $(SHADERC)
	@mkdir -p $(@D)
	$(SHADERC) -I . -M $@.d -o $@ $<

include rasterizer/compiler/build.mk

gallery: $(BUILD)/goldrast
	$(BUILD)/goldrast render --all -o $(BUILD)/gallery

# A folder of tests with a build.mk makes programs of its own. All others join run-tests, as do
# the NAME_test.c files of every folder.
OWN_RULES = $(wildcard tests/*/build.mk)
TESTS = $(filter-out $(addsuffix %,$(dir $(OWN_RULES))),$(call sources,tests)) \
    $(filter %_test.c,$(call sources,$(or $(dir $(OWN_RULES)),/dev/null)))
include $(OWN_RULES) $(wildcard rasterizer/*/fetch.mk golden/install/build.mk)

$(BUILD)/libtests.a: $(call objects,$(filter tests/support/% $(ONLY)%,$(filter-out %_test.c,$(TESTS))))
	@rm -f $@
	$(AR) qcs $@ $^

# What these hold depends on ONLY, so they are always made again.
.PHONY: $(BUILD)/libtests.a $(BUILD)/run-tests
$(BUILD)/run-tests: $(call objects,$(filter $(ONLY)%,$(filter %_test.c,$(TESTS)))) $(BUILD)/libtests.a $(LIBRARIES)
	$(LINK)

export GOLDRAST_SAMPLES ?= $(wildcard ../shared/samples)
test: $(BUILD)/run-tests $(if $(ONLY),,all)
	GOLDRAST_BUILD=$(BUILD) $(BUILD)/run-tests

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
