package extract

func convertPPTX(a *archive, out *writer) error {
	deck, err := a.mainPart("ppt/presentation.xml")
	if err != nil {
		return err
	}
	relations, err := a.relations(deck)
	if err != nil {
		return err
	}
	parts := map[string]string{}
	for _, r := range relations {
		parts[r.id] = r.part
	}
	// The names of the parts keep the order in which the slides were made.
	var slides []string
	err = a.parse(deck, func(root node) {
		for n := range root.descendants() {
			for _, attr := range n.attrs {
				if n.name == "sldId" && attr.Name.Local == "id" && attr.Name.Space != "" {
					slides = append(slides, parts[attr.Value])
				}
			}
		}
	})
	for i := 0; i < len(slides) && err == nil; i++ {
		err = convertSlide(a, slides[i], out)
	}
	return err
}

func convertSlide(a *archive, slide string, out *writer) error {
	out.newPage()
	if err := a.parse(slide, drawing{out}.visit); err != nil {
		return err
	}
	relations, err := a.relations(slide)
	if err != nil {
		return err
	}
	for _, r := range relations {
		if r.kind == "chart" || r.kind == "diagramData" {
			if err := a.parse(r.part, drawing{out}.visit); err != nil {
				return err
			}
		}
	}
	if notes := partOfKind(relations, "notesSlide"); notes != "" {
		out.label = "Speaker notes: "
		err = a.parse(notes, drawing{out}.visit)
		out.label = ""
	}
	return err
}
