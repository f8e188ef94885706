# make bench-rays    times the bakes' ray caster, beside Embree 3 if that is installed (libembree-dev).
#                    BENCH_RAYS passes options, such as BENCH_RAYS='--threads 1 --mesh FILE.obj'.

.PHONY: bench-rays $(BUILD)/bench-rays
EMBREE = $(shell $(CC) $(CPPFLAGS) -E -include embree3/rtcore.h -x c /dev/null >/dev/null 2>&1 && echo yes)

$(BUILD)/bench-rays: $(LIBRARIES)
	$(call gr_step,CC) $(COMPILE) $(if $(EMBREE),-DHAVE_EMBREE) $(LDFLAGS) -o $@ $(wildcard tests/raybench/*.c) $(LIBRARIES) \
	    $(if $(EMBREE),-lembree3) -lm

everything: $(BUILD)/bench-rays
bench-rays: $(BUILD)/bench-rays
	$(BUILD)/bench-rays $(BENCH_RAYS)
