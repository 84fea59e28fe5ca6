package agent

import (
	"cmp"
	"sync"
)

const (
	// defaultLimit is the tokens a minute of Groq's free plan, which no single request may exceed.
	defaultLimit = 8000
	// highestLimit is as far as a server's headers can raise the limit: they
	// give tokens a minute, which can be far more than a model's context.
	highestLimit = 128_000
	maxReplyCap  = 16_384
	maxTools     = 128
)

// A Budget caps the tokens of a request and its reply together. It learns
// from the server, and may be shared by many runs.
type Budget struct {
	mu    sync.Mutex
	limit int
	// asked is the limit that the user set, or 0.
	asked int
	// ceiling is what the user or a refusal has said; headers never lift the limit above it.
	ceiling int
	// maxTokens is the user's cap on a reply, and outputLimit the server's.
	maxTokens, outputLimit int
	// scale is how much larger than our estimates the server's counts have been.
	scale float64
	// perMinute is the server's rate limit in tokens, or 0 if it has not said.
	perMinute int
}

// NewBudget returns a budget of limit tokens, with maxTokens for a reply.
// Zero stands for the default of either.
func NewBudget(limit, maxTokens int) *Budget {
	b := &Budget{asked: limit, maxTokens: maxTokens}
	b.Restart(0, 0, 0)
	return b
}

// Restart forgets what the budget has learned, as it must for another model, and starts from
// what is already known of that one: its rate limit, and the most that it takes in one
// request and gives in one reply. Zero stands for unknown.
func (b *Budget) Restart(tokenLimit, ceiling, replyCeiling int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	// The user's word goes before an old refusal, since the server may have been given more room.
	b.ceiling = cmp.Or(b.asked, min(cmp.Or(ceiling, highestLimit), highestLimit))
	b.limit = min(cmp.Or(tokenLimit, b.asked, defaultLimit), b.ceiling)
	b.outputLimit, b.scale, b.perMinute = cmp.Or(b.maxTokens, replyCeiling, 2*maxReplyCap), 1, tokenLimit
}

// Limit returns the budget as it now stands.
func (b *Budget) Limit() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.limit
}

// rate returns the tokens a minute that the server allows or, until it has said, the free plan's.
func (b *Budget) rate() (perMinute int, known bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return cmp.Or(b.perMinute, defaultLimit), b.perMinute > 0
}

// pageBytes is how much one read may return: a third of the room for a prompt.
func (b *Budget) pageBytes() int { return b.promptRoom() * 4 / 3 }

// searchBytes is what the hits of a search usually take up. It is small on the free plan, where
// every token is waited for, and stops growing where more text no longer holds more answers.
func (b *Budget) searchBytes() int {
	const least, most = 2400, 10_000
	return min(max(b.promptRoom()/5, least), most)
}

// HoldsContext reports whether piped text is small enough to be sent whole.
func (b *Budget) HoldsContext(text string) bool {
	room := b.promptRoom() * 3 / 5
	return len(text)/4 <= room && Tokens(text) <= room
}

// promptRoom is the size, by our estimate, that a prompt may have.
func (b *Budget) promptRoom() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return int(float64(b.limit-min(b.usualCap(), b.limit/2)) / b.scale)
}

func (b *Budget) usualCap() int {
	return min(cmp.Or(b.maxTokens, min(b.limit/4, maxReplyCap)), b.outputLimit)
}

// replyCap is the cap for request's reply: the usual one, or all that is left.
func (b *Budget) replyCap(request Request, roomier bool) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	left := b.limit - int(float64(request.Tokens())*b.scale)
	if roomier && b.maxTokens == 0 {
		return max(1, min(left*19/20, b.outputLimit))
	}
	return max(1, min(left, b.usualCap()))
}

// hasMoreRoom reports whether asking again could get a much longer reply.
func (b *Budget) hasMoreRoom(request Request) bool {
	return b.replyCap(request, true) > request.MaxTokens*5/4
}

// learn takes in what a reply says about the server.
func (b *Budget) learn(request Request, reply Reply) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if reply.TokenLimit > 0 {
		b.limit, b.perMinute = min(reply.TokenLimit, b.ceiling), reply.TokenLimit
	}
	// A hosted loop reports the sum of its steps. A short prompt is mostly the server's own framing.
	if estimate := request.Tokens(); len(reply.Ran) == 0 && estimate >= b.limit/4 {
		b.scale = min(max(float64(reply.Usage.PromptTokens)/float64(estimate), 1), 3)
	}
}

// shrink makes sure that the next request is smaller than the one refused.
func (b *Budget) shrink(request Request, refusal *TooLargeError) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if refusal.Output {
		b.outputLimit = min(cmp.Or(refusal.Limit, request.MaxTokens), request.MaxTokens*3/4)
		return
	}
	size := int(float64(request.Tokens())*b.scale) + request.MaxTokens
	switch {
	case refusal.Limit > 0 && refusal.Requested > max(refusal.Limit, size): // it counts more than we do
		b.scale *= 1.05 * float64(refusal.Requested-request.MaxTokens) / float64(size-request.MaxTokens)
		b.limit = min(b.limit, refusal.Limit)
	case refusal.Limit > 0 && refusal.Limit < size:
		b.limit = min(b.limit, refusal.Limit)
	default:
		b.limit = min(b.limit, size*2/3)
	}
	b.ceiling = b.limit
}
