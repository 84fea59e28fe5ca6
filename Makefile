ARGS ?= --help
SERVER ?= docs

.PHONY: build test run inspect clean

build:
	CGO_ENABLED=0 go build -o docagent .

test:
	go test ./...

# make run ARGS='search "rate limit"'
run: build
	./docagent $(ARGS)

# make inspect SERVER=cypher; needs Node 22 or later
inspect: build
	npx -y @modelcontextprotocol/inspector@2.19.0 ./docagent serve $(SERVER)

clean:
	rm -rf docagent docagent.exe dist
