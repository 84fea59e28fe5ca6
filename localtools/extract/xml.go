package extract

import (
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"
)

// maxDepth bounds the converters' recursion. Real documents stay under 100.
const maxDepth = 512

// A node is an element, or a run of text, in XML that streams by once. Its
// name has no prefix, since those differ from one program to the next.
type node struct {
	name   string // empty for text
	prefix string
	text   string
	attrs  []xml.Attr
	depth  int
	stream *xmlStream
}

type xmlStream struct {
	decoder *xml.Decoder
	depth   int
	err     error
}

// parseXML calls visit with the root element.
func parseXML(source io.Reader, visit func(root node)) error {
	stream := &xmlStream{decoder: xml.NewDecoder(source)}
	stream.decoder.CharsetReader = charset.NewReaderLabel
	for root := range (node{stream: stream}).children() {
		if root.name != "" {
			visit(root)
		}
	}
	if errors.Is(stream.err, io.EOF) && stream.depth == 0 {
		return nil
	}
	return stream.err
}

// descendants yields all that lies inside n, less what the loop's body reads itself.
func (n node) descendants() iter.Seq[node] {
	return func(yield func(node) bool) {
		s := n.stream
		for s != nil && s.err == nil && s.depth >= n.depth {
			var token xml.Token
			token, s.err = s.decoder.RawToken()
			switch token := token.(type) {
			case xml.StartElement:
				if s.depth++; s.depth > maxDepth {
					s.err = errors.New("its XML is nested too deeply")
				} else if !yield(node{name: token.Name.Local, prefix: token.Name.Space, attrs: token.Attr, depth: s.depth, stream: s}) {
					return
				}
			case xml.EndElement:
				if s.depth--; s.depth < 0 {
					s.err = errors.New("its XML closes an element that is not open")
				}
			case xml.CharData:
				if !yield(node{text: string(token), depth: s.depth + 1}) {
					return
				}
			}
		}
	}
}

func (n node) children() iter.Seq[node] {
	return func(yield func(node) bool) {
		for child := range n.descendants() {
			if child.depth == n.depth+1 && !yield(child) {
				return
			}
		}
	}
}

// each calls visit with every child.
func (n node) each(visit func(node)) {
	for child := range n.children() {
		visit(child)
	}
}

// content returns all the text inside n.
func (n node) content() string {
	var text strings.Builder
	for inner := range n.descendants() {
		text.WriteString(inner.text)
	}
	return text.String()
}

func (n node) attr(name string) string { return n.attrOr(name, "") }

// attrOr tells an attribute that is missing from one that is empty.
func (n node) attrOr(name, missing string) string {
	for _, attr := range n.attrs {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return missing
}

// number returns 0 for an attribute that is missing or no number.
func (n node) number(name string) int {
	value, _ := strconv.Atoi(n.attr(name))
	return value
}

// An element is a node held in memory with all that is inside it, for the
// markup that cannot be written out in the order in which it is read.
type element struct {
	node
	inner []*element
}

// load reads all of n. It keeps no more nodes than any real formula or property list has.
func (n node) load() *element {
	const maxNodes = 1 << 18
	open, count := []*element{{node: n}}, 0
	for inner := range n.descendants() {
		if count++; count > maxNodes {
			n.stream.err = errors.New("its XML has too large an element")
			break
		}
		child := &element{node: inner}
		open = open[:inner.depth-n.depth]
		parent := open[len(open)-1]
		parent.inner = append(parent.inner, child)
		open = append(open, child)
	}
	return open[0]
}

// child returns the first child of that name, or else an element with no name.
func (e *element) child(name string) *element {
	for _, child := range e.inner {
		if child.name == name {
			return child
		}
	}
	return &element{}
}

// all returns the children of that name.
func (e *element) all(name string) (found []*element) {
	for _, child := range e.inner {
		if child.name == name {
			found = append(found, child)
		}
	}
	return found
}

// allText returns all the text inside e.
func (e *element) allText() string {
	var text strings.Builder
	text.WriteString(e.text)
	for _, child := range e.inner {
		text.WriteString(child.allText())
	}
	return text.String()
}
