package layout

import (
	"slices"
	"strconv"
	"strings"
)

// addScaledPictures finds, by the numbers along their axes, the charts whose shapes are too few or too plain to tell.
func (p *Page) addScaledPictures(sheet Sheet, text pageText) {
	for _, scale := range text.scales() {
		around, found := scale.Grown(labelGap), Picture{Box: scale}
		hasAxis := slices.ContainsFunc(sheet.Rules, func(rule Box) bool { return rule.Turned(p.Angle).Overlaps(around) })
		isKnown := slices.ContainsFunc(p.Pictures, func(picture Picture) bool {
			return !picture.Doubtful && picture.Box.distanceTo(scale) < max(scale.Width(), scale.Height())/2
		})
		if !hasAxis || isKnown {
			continue
		}
		for _, picture := range p.Pictures {
			if picture.Box.Overlaps(around) {
				found.Box = found.Box.Union(picture.Box)
			}
		}
		p.Pictures = append(p.Pictures, found)
	}
}

// scales returns the box around each run of numbers that are drawn one after another, in even steps of value and of place.
func (t pageText) scales() (found []Box) {
	const fewest = 4
	for start := 0; start+fewest <= len(t); start++ {
		end, around := start+1, t[start].Box
		for end < len(t) && continuesScale(t[start], t[start+1], t[end-1], t[end]) {
			end, around = end+1, around.Union(t[end].Box)
		}
		if end-start >= fewest {
			found, start = append(found, around), end-1
		}
	}
	return found
}

// continuesScale reports whether next is as far from last as second is from first. A scale rises up the
// page, unlike the numbers of lines, or runs across it from 0, unlike the years that head a table.
func continuesScale(first, second, last, next *phrase) bool {
	var values [4]float32
	for i, label := range [...]*phrase{first, second, last, next} {
		if !isFigure(label.text) {
			return false
		}
		digits := strings.ReplaceAll(strings.Trim(label.text, "$€£%kKM "), ",", "")
		value, err := strconv.ParseFloat(strings.Replace(digits, "−", "-", 1), 32)
		if err != nil {
			return false
		}
		values[i] = float32(value)
	}
	step, rise := values[1]-values[0], first.baseline-second.baseline
	isUpright := step*rise > 0 && next.gapTo(last.Box) < 0 && abs(last.baseline-next.baseline-rise) < 1
	isLevel := step > 0 && values[0] == 0 && next.baseline == first.baseline
	return (isUpright || isLevel) && abs(values[3]-values[2]-step) < abs(step)/100
}
