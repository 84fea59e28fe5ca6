package plaintext

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

func TestOnlyTheStrayByteIsLost(t *testing.T) {
	filler := strings.Repeat("plain line\n", 9000)
	for _, around := range [][2]string{
		{"Contact José García – refunds.\ncaf", " x\n"},
		{"José", "\n"},
		{"", "退票手续费是多少\n"},
		{"first ", filler + "José\n"},
		{"José\n" + filler, ""},
	} {
		for _, stray := range []string{"\x00", "\x80", "\xa0", "\xc3", "\xe9", "\xff", strings.Repeat("\x00", 3*blockSize)} {
			got, err := Decode([]byte(around[0] + stray + around[1]))
			if got != around[0]+"\ufffd"+around[1] {
				t.Errorf("%.4q after %.20q: got %.50q, %v", stray, around[0], got, err)
			}
		}
	}
}

func TestASCIIOutlivesAnyByte(t *testing.T) {
	for _, before := range []string{"job 7 ", "job 7\x00 ", strings.Repeat("12:00 the job has started\n", 200)} {
		for stray := 0x80; stray <= 0xff; stray++ {
			const after = "disk full on the backup server\n"
			got, err := Decode([]byte(before + string([]byte{byte(stray)}) + after))
			if !strings.HasPrefix(got, strings.ReplaceAll(before, "\x00", "\ufffd")) || !strings.HasSuffix(got, after) {
				t.Errorf("%#x after %.10q: got %q, %v", stray, before, got[max(0, len(got)-40):], err)
			}
		}
	}
}

func TestOtherEncodingsAreNotTakenForUTF8(t *testing.T) {
	for text, saved := range map[string]encoding.Encoding{
		"The café opens at nine.\n": charmap.Windows1252,
		"Поезд отправляется в девять часов утра с первого пути.\n": charmap.Windows1251,
		"退票手续费按照开车前的时间计算，请在车站窗口或者网站上办理。\n":                         simplifiedchinese.GBK,
		"切符の払い戻しは、出発の前に駅の窓口で行ってください。\n":                            japanese.ShiftJIS,
		"환불은 출발 전에 역 창구에서 신청할 수 있습니다.\n":                           korean.EUCKR,
		"Поезд отправляется в девять.\n":                           unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		want := strings.Repeat(text, 5)
		data, _ := saved.NewEncoder().Bytes([]byte(want))
		if got, err := Decode(data); got != want {
			t.Errorf("%s: got %.30q, %v", saved, got, err)
		}
	}
}

func TestBinaryIsRefused(t *testing.T) {
	noise := make([]byte, 5000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for name, data := range map[string]string{
		"noise":   string(noise),
		"zeros":   strings.Repeat("\x00", 5000),
		"program": "\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00>\x00\x01\x00\x00\x00 usage: program",
		"records": strings.Repeat("name\x00\x00\x00\x01\x02\x00", 100),
	} {
		if got, err := Decode([]byte(data)); !errors.Is(err, ErrEncoding) {
			t.Errorf("%s: got %.20q, %v", name, got, err)
		}
	}
}
