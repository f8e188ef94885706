# The shader compiler runs during the build, so it is made for the host.
$(BUILD)/host/%.o: %.c
	@mkdir -p $(@D)
	$(HOST_CC) $(LANGUAGE) $(WARNINGS) -MMD -MP $(HOST_CFLAGS) $(GR_FLOAT_FLAGS) -c $< -o $@

$(SHADERC): $(patsubst %.c,$(BUILD)/host/%.o,$(wildcard rasterizer/compiler/*.c))
	$(HOST_CC) $(HOST_CFLAGS) -o $@ $^ -lm
