# make test-install    install into a temporary folder, and use the result as the docs describe

.PHONY: test-install
test-install: installable
	CC='$(CC)' BUILD='$(BUILD)' tests/install/run

lint/tests/install/%: LANGUAGE += -Irasterizer
