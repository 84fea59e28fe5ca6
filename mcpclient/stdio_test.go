package mcpclient

import (
	"bufio"
	"io"
	"strings"
	"testing"
)

func TestMessagesAndBatchesAreToldFromLogs(t *testing.T) {
	const message = `{"jsonrpc":"2.0","id":1,"result":{}}`
	const logs = "[INFO] sent " + message + "\n" + `{"sent":` + message + "}\n" + `["jsonrpc"]` + "\n"
	var other strings.Builder
	output := logs + message + "\n[" + message + "]\n"
	got, err := io.ReadAll(&messageReader{lines: bufio.NewScanner(strings.NewReader(output)), other: &other})
	if err != nil || string(got) != message+"["+message+"]" || other.String() != logs {
		t.Errorf("passed on %s (%v), and set aside %q", got, err, other.String())
	}
}
