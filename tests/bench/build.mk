# make bench    time goldrast beside llvmpipe. MESA=PREFIX adds a second Mesa, such as conda-forge's;
#               BENCH='--threads 2 "load-*"' passes options and names (build/goldrast-bench --help).
BENCH_OBJECTS = $(call objects,$(call sources,tests/bench/loads) tests/bench/serve.c tests/bench/workloads.c)

.PHONY: bench
bench: $(BUILD)/goldrast-bench $(BUILD)/goldrast-bench-gl
	$(BUILD)/goldrast-bench speed $(if $(MESA),--mesa $(MESA)) $(BENCH)

$(BUILD)/goldrast-bench: $(call objects,$(wildcard tests/bench/driver/*.c)) $(BENCH_OBJECTS) $(LIBRARIES)
	$(LINK)

$(BUILD)/goldrast-bench-gl: $(call objects,$(wildcard tests/bench/peer/*.c)) $(BENCH_OBJECTS) \
    $(BUILD)/libgoldrast-gl.a $(LIBRARIES)
	$(LINK_GL)
