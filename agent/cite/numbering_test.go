package cite

import (
	"fmt"
	"slices"
	"testing"
)

func TestSourcesCountFromOne(t *testing.T) {
	var s Shown
	for n := 1; n <= 11; n++ {
		s.Add(n, excerptOf(fmt.Sprintf("%d.md", n), 1, "Words. The ports are [80, 443], as note [12] says. Depth helps [4]. The shape is [2, 3]."))
	}
	for _, tc := range []struct {
		reply, want string
		numbers     []int
	}{
		{"A [5]. B [9][11]. C [8]. D [9].", "A [1]. B [2][3]. C [4]. D [2].", []int{1, 2, 3, 4}},
		{"A [2]. B [1].", "A [1]. B [2].", []int{1, 2}},
		{"A [7, 3]. B [9-11].", "A [1, 2]. B [3, 4, 5].", []int{1, 2, 3, 4, 5}},
		{"A [4.md:1]. B [3].", "A [1]. B [2].", []int{1, 2}},
		{"Ports [80, 443] in `list[5]`, note [12] [5].", "Ports [80, 443] in `list[5]`, note [12] [1].", []int{1}},
		{"The shape is [2, 3] [5].", "The shape is `[2, 3]` [1].", []int{1}},
		{"It has the form [2, 3] [5].", "It has the form `[2, 3]` [1].", []int{1}},
		{`It says "Words. The ports are" and "Depth helps [4]" [5].`, "It says \"Words. The ports are\" and \"Depth helps `[4]`\" [1].", []int{1}},
		{"Depth helps [4]. A [2, 3], and B [5].", "Depth helps [1]. A [2, 3], and B [4].", []int{1, 2, 3, 4}},
		{"A [5]. B [1:7-9].", "A [1]. B [unverified: 1:7-9].", []int{1, 0}},
	} {
		answer := s.Check(tc.reply)
		got := NumberFromOne(answer.Text, answer.Citations).Apply(answer.Text)
		var numbers []int
		for _, c := range answer.Citations {
			numbers = append(numbers, c.Number)
		}
		if got != tc.want || !slices.Equal(numbers, tc.numbers) {
			t.Errorf("%q: got %q with %v", tc.reply, got, numbers)
		}
		if again := NumberFromOne(got, answer.Citations).Apply(got); again != got {
			t.Errorf("%q: numbered twice, it is %q", tc.reply, again)
		}
	}
}

func TestOtherBracketsLeadToNoSource(t *testing.T) {
	var s Shown
	s.AddHosted("[1] A result of the server's own.")
	s.Add(5, excerptOf("a.md", 1, "It lies in [0, 1] from [1:30] on."))
	answer := s.Check("It lies in [0, 1] from [1:30] on [5]. The server agrees [1].")
	got := NumberFromOne(answer.Text, answer.Citations).Apply(answer.Text)
	mentions := MentionsIn(got, answer.Citations)
	if got != "It lies in [0, 1] from [1:30] on [1]. The server agrees `[1]`." || len(mentions) != 1 {
		t.Errorf("got %q with %v", got, mentions)
	}
}

func TestNumberingMovesPlaces(t *testing.T) {
	start, end := len("A [10]. It is "), len("A [10]. It is 42")
	text := Numbering{"[10]": 1, "[11]": 2}.Apply("A [10]. It is 42[11].", &start, &end)
	if text[start:end] != "42" {
		t.Errorf("got %q of %q", text[start:end], text)
	}
}
