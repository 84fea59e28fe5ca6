package query

import (
	"slices"
	"strings"

	"docagent/internal/lang"
	"docagent/localtools/terms"
)

// AsksAboutPicture reports whether a question speaks of a chart, a figure, a photograph or the like.
func AsksAboutPicture(question string) bool {
	const (
		pictureWords lang.Words = "chart charts diagram diagrams flowchart histogram infographic graphic fig photo photos photograph photographs" +
			" pictured illustration illustrations screenshot screenshots schematic" +
			" abbildung abbildungen diagramm schaubild grafik bild bilder foto fotos landkarte" + // German
			" grafico graficos grafica diagrama figura imagen imagenes mapa imagem immagine diagramma mappa" + // Spanish, Portuguese, Italian
			" graphique diagramme grafiek afbeelding" + // French, Dutch
			" рисунок рисунке график графике диаграмма диаграмме схема схеме фото фотографии" // Russian
		// These also qualify other nouns, as in "picture quality", or are verbs, as in "figure out".
		looseWords lang.Words = "figure picture pictures image images map maps graph graphs plot plots drawing"
		followers             = lang.Auxiliaries + " in on at of with that which where and above below titled show shows showing shown depict depicts say says"
	)
	words := terms.Folded(question)
	for i, word := range words {
		if pictureWords.Has(word) || looseWords.Has(word) && (i+1 == len(words) || followers.Has(words[i+1]) || lang.IsDigit(words[i+1][0])) {
			return true
		}
	}
	return slices.ContainsFunc([]string{"图表", "图片", "图中", "插图", "地图", "照片", "圖", "図", "グラフ", "写真", "그림", "그래프", "사진"},
		func(word string) bool { return strings.Contains(question, word) })
}
