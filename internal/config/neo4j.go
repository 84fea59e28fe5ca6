package config

import "cmp"

// Neo4j is the database that the Cypher server talks to.
type Neo4j struct {
	URI, Username, Password, Database string
	// Toolset and ReadOnly are as the user wrote them.
	Toolset, ReadOnly string
}

// Neo4j returns the database's settings, which come from variables alone.
func (s *Settings) Neo4j() (Neo4j, error) {
	uri, password := s.Variable("NEO4J_URI"), s.Variable("NEO4J_PASSWORD")
	return Neo4j{
		URI:      cmp.Or(uri.Text, "bolt://localhost:7687"),
		Username: cmp.Or(s.Variable("NEO4J_USERNAME").Text, "neo4j"),
		Password: password.Text,
		Database: s.Variable("NEO4J_DATABASE").Text,
		Toolset:  s.Variable("NEO4J_TOOLSET").Text,
		ReadOnly: s.Variable("READ_ONLY").Text,
	}, uri.trust(place{kind: "the database at", name: uri.Name, secrets: []Value{password}})
}
