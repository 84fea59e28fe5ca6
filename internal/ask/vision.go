package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"docagent/agent"
	"docagent/internal/config"
	"docagent/internal/llm"
	"docagent/internal/mask"
	"docagent/internal/remedy"
)

// vision is an [agent.Vision] on the main model's server. It sends nothing until a picture is wanted.
type vision struct {
	config.Vision
	main  *model
	cache *replyCache
	mask  mask.Masker

	// choosing lets one of many questions ask for the list of models.
	choosing sync.Mutex
	// clients holds an *llm.Client for each name.
	clients sync.Map
	// tried says that a model has had a picture from this process.
	tried sync.Map
}

func (v *vision) client(name string) *llm.Client {
	client, ok := v.clients.Load(name)
	if !ok {
		client, _ = v.clients.LoadOrStore(name, v.main.Current().ForPictures(name))
	}
	return client.(*llm.Client)
}

// isDoubted reports whether --refresh has set aside what earlier processes learned of a model.
func (v *vision) isDoubted(name string) bool {
	_, tried := v.tried.Load(name)
	return v.cache.refresh && !tried
}

func (v *vision) Blind() error {
	if v.OffBy != "" {
		return fmt.Errorf("%s is none", v.OffBy)
	}
	name := cmp.Or(v.Model, v.main.Current().KnownViewer())
	if name == "" || v.isDoubted(name) {
		return nil
	}
	return v.client(name).Blind()
}

func (v *vision) Viewer(ctx context.Context) (agent.Viewer, error) {
	name, err := v.choose(ctx)
	if err != nil {
		return agent.Viewer{}, err
	}
	client, cache := v.client(name), *v.cache
	cache.models = []string{name}
	budget := agent.NewBudget(v.main.chosen.Budget, v.main.chosen.MaxTokens)
	limits := client.Limits()
	budget.Restart(limits.Tokens.Limit, limits.Ceiling, limits.ReplyCeiling)
	return agent.Viewer{Model: viewer{client, v}, Budget: budget, Cache: maskedCache{&cache, v.mask}}, nil
}

func (v *vision) choose(ctx context.Context) (string, error) {
	v.choosing.Lock()
	defer v.choosing.Unlock()
	main := v.main.Current()
	name := cmp.Or(v.Model, main.KnownViewer())
	if name == "" || v.Model == "" && v.isDoubted(name) {
		return main.Viewer(ctx)
	}
	return name, nil
}

// A viewer masks what its model says, before a log or the main model gets it.
type viewer struct {
	*llm.Client
	vision *vision
}

func (m viewer) Complete(ctx context.Context, request agent.Request, emit func(agent.Event)) (agent.Reply, error) {
	v := m.vision
	reply, err := m.Client.Complete(ctx, request, emit)
	v.tried.Store(m.Model(), true)
	reply.Content, reply.Reasoning = v.mask.Text(reply.Content), v.mask.Text(reply.Reasoning)
	if err == nil && v.Model == "" && !countsPicture(request, reply) { // a user who names a model has said that it can see
		return reply, remedy.Suggest(fmt.Errorf("the server counted too few tokens for %s to have got the picture", m.Model()), remedy.NameVisionModel)
	}
	if _, isLasting := errors.AsType[llm.LastingError](err); isLasting && agent.StopOf(err) == agent.Unavailable {
		v.main.Current().ForgetViewer()
	}
	// Advice about --model would mend nothing here.
	switch step, _, ok := remedy.Of(err); {
	case ok && (step == remedy.UseModel || step == remedy.NameKnownModel || step == remedy.TryAnotherModel):
		err = remedy.Suggest(err, remedy.NameVisionModel)
	case ok && step == remedy.WaitOrChangeModel:
		err = remedy.Suggest(err, remedy.WaitOrChangeViewer)
	}
	return reply, err
}

// countsPicture reports whether the server's count, if it gives one, is more than the question's.
// A server may drop the picture without a word, and a model may then invent what it shows.
func countsPicture(request agent.Request, reply agent.Reply) bool {
	const fewestForPicture = 100 // also more than a chat template adds
	read := reply.Usage.PromptTokens
	return read == 0 || read >= agent.Tokens(request.Messages[0].Content)+fewestForPicture
}

// A maskedCache also masks the keys that have become known since a reply was kept.
type maskedCache struct {
	agent.Cache
	mask mask.Masker
}

func (c maskedCache) Get(key string) ([]byte, bool) {
	value, ok := c.Cache.Get(key)
	return []byte(c.mask.Text(string(value))), ok
}
