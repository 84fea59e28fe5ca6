package agent

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/tiktoken-go/tokenizer/codec"
)

const english = `The tenant shall give the landlord two months' notice in writing before leaving. The deposit is returned
within thirty days, less the cost of any repairs that ordinary wear does not explain. Pets need permission.
`

func TestEstimateAgainstARealTokenizer(t *testing.T) {
	source, err := os.ReadFile("history.go")
	if err != nil {
		t.Fatal(err)
	}
	random := rand.NewChaCha8([32]byte{})
	noise := make([]byte, 1500)
	_, _ = random.Read(noise) // it never fails
	var table strings.Builder
	for i, numbers := 0, rand.New(random); i < 50; i++ {
		fmt.Fprintf(&table, "%d,2024-03-%02d,%.2f,%d\n", i, 1+numbers.IntN(28), 1000*numbers.Float64(), numbers.IntN(100))
	}

	o200k := codec.NewO200kBase()
	for name, test := range map[string]struct {
		text string
		most float64
	}{
		"English": {english, 1.4}, // plain words, where only the least cost of a byte counts
		"Go":      {string(source), 1.15},
		"German mathematics": {`Sei (X, 𝔗) ein topologischer Raum und A ⊆ X. Dann heißt ∂A := Ā \ A° der Rand von A.
Für alle ε > 0 gibt es ein δ > 0, sodass ∀x ∈ ℝⁿ mit ‖x − x₀‖ < δ gilt: |f(x) − f(x₀)| ≤ ε.
Beweis: Aus γ₁ ∼ γ₂ folgt π₁(X, x) ≅ ℤ, also ist φ : U ∩ V → ℝ² ein Homöomorphismus. ∎`, 1.3},
		"mixed scripts": {"Καλημέρα κόσμε. Доброе утро. ሰላም ለዓለም። ᚠᛇᚻ᛫ᛒᛦᚦ ⠓⠑⠇⠇⠕ ᎣᏏᏲ ສະບາຍດີ བཀྲ་ཤིས་ 𐌰𐌹𐌽𐍃 こんにちは 안녕하세요 🙂🚀", 1.3},
		"Chinese":       {"租户搬离前应提前两个月书面通知房东。押金在三十天内退还，并扣除正常磨损以外的维修费用。饲养宠物须经许可。", 1.3},
		"Polish":        {"Najemca zawiadamia właściciela na piśmie z dwumiesięcznym wyprzedzeniem. Kaucja zostaje zwrócona w ciągu trzydziestu dni.", 1.3},
		"base64":        {base64.StdEncoding.EncodeToString(noise), 1.15},
		"hexadecimal":   {hex.EncodeToString(noise), 1.2},
		"numbers":       {table.String(), 1.25},
	} {
		count, err := o200k.Count(test.text)
		if ratio := float64(Tokens(test.text)) / float64(count); err != nil || ratio < 0.9 || ratio > test.most {
			t.Errorf("%s: the estimate is %.2f of %d tokens (%v)", name, ratio, count, err)
		}
	}
}

func BenchmarkTokens(b *testing.B) {
	text := strings.Repeat(english, 100)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Tokens(text)
	}
}
