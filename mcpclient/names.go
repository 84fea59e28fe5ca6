package mcpclient

import (
	"cmp"
	"strconv"
	"strings"
)

const maxNameLength = 64

// ModelName returns a tool's name in the letters and length that Groq accepts.
func ModelName(name string) string {
	name = strings.Map(func(r rune) rune {
		if r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
			return r
		}
		return '_'
	}, name)
	return cmp.Or(name[:min(len(name), maxNameLength)], "_")
}

// assignNames gives each tool a Name whose ModelName is unique and not reserved.
func assignNames(tools []Tool, reserved []string) {
	owner, clashes, taken := map[string]*Server{}, map[string]bool{}, map[string]bool{}
	for _, name := range reserved {
		clashes[name], taken[name] = true, true
	}
	for _, tool := range tools {
		name := ModelName(tool.Spec.Name)
		if other, seen := owner[name]; seen && other != tool.Server {
			clashes[name] = true
		}
		owner[name] = tool.Server
	}

	// Names that need no change choose first, so that none is lost to a changed one.
	var changed []*Tool
	for i := range tools {
		tool := &tools[i]
		tool.Name = tool.Spec.Name
		if clashes[ModelName(tool.Name)] {
			tool.Name = ModelName(tool.Server.Name()) + "_" + tool.Name
		}
		if tool.Name != tool.Spec.Name || tool.Name != ModelName(tool.Name) || taken[tool.Name] {
			changed = append(changed, tool)
		} else {
			taken[tool.Name] = true
		}
	}
	number := map[string]int{}
	for _, tool := range changed {
		for base := ModelName(tool.Name); taken[ModelName(tool.Name)]; {
			number[base]++
			suffix := "_" + strconv.Itoa(number[base]+1)
			tool.Name = base[:min(len(base), maxNameLength-len(suffix))] + suffix
		}
		taken[ModelName(tool.Name)] = true
	}
}
