package llm

import (
	"bytes"
	"encoding/json"
	"slices"
)

// joinDetails makes OpenRouter's reasoning_details of the pieces that it streamed.
// A block of text comes a few words at a time, and its signature is good only for the whole.
func joinDetails(pieces []json.RawMessage) json.RawMessage {
	var blocks []object
	for _, data := range pieces {
		piece, _ := membersOf(data)
		if last := len(blocks) - 1; last >= 0 && continues(blocks[last], piece) {
			blocks[last] = extended(blocks[last], piece)
		} else {
			blocks = append(blocks, piece)
		}
	}
	encoded := make([]json.RawMessage, len(blocks))
	for i, block := range blocks {
		encoded[i] = block.encode()
	}
	return encodeArray(encoded)
}

func continues(block, piece object) bool {
	kind := string(piece.get("type"))
	return (kind == `"reasoning.text"` || kind == `"reasoning.summary"`) &&
		kind == string(block.get("type")) && bytes.Equal(block.get("index"), piece.get("index"))
}

func extended(block, piece object) object {
	for _, m := range piece {
		switch i := slices.IndexFunc(block, func(old member) bool { return old.name == m.name }); {
		case i < 0:
			block = append(block, m)
		case string(m.value) == "null" || string(m.value) == `""`:
		case (m.name == "text" || m.name == "summary") && m.value[0] == '"' && block[i].value[0] == '"':
			block[i].value = append(block[i].value[:len(block[i].value)-1], m.value[1:]...) // without the two quotes between
		default:
			block[i] = m
		}
	}
	return block
}
