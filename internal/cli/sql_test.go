package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"docagent/internal/llm/llmtest"
)

func TestJoinCitesEachFile(t *testing.T) {
	const statement = "SELECT sum(n) FROM orders JOIN buyers USING (id)"
	d := newDesk(t, func(request llmtest.Request) llmtest.Reply {
		if number, _, isResult := strings.Cut(request.Last().Text(), " orders.csv and buyers.csv"); isResult {
			return llmtest.Reply{Text: "They paid 512 " + number + "."}
		}
		return llmtest.Calling("query_tables", `{"sql":"`+statement+`"}`)
	})
	d.write("docs/orders.csv", "id,n\n1,500\n1,12\n2,9\n")
	d.write("docs/buyers.csv", "id,name\n1,Ann\n")
	if got := filepath.ToSlash(d.output("ask", "What did the buyers pay?")); !strings.Contains(got, "docs/orders.csv and docs/buyers.csv, by "+statement) {
		t.Errorf("got %q", got)
	}
}
