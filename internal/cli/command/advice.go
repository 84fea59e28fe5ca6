package command

import (
	"fmt"
	"regexp"
	"slices"

	"docagent/internal/config"
	"docagent/internal/remedy"
)

const giveToken = "give it a valid token: DOCS_MCP_TOKEN with DOCS_MCP_URL, or --header 'Authorization: Bearer ${VAR}'"

// advice words each remedy in terms of the flags. A remedy's details fill its verbs.
var advice = [...]string{
	remedy.RaiseIterations:  "raise --max-iterations",
	remedy.AskAgain:         "ask again, or try another --model",
	remedy.AskAfresh:        "name the same sources again, or ask without --continue first",
	remedy.AllowByFlag:      "pass --%s %s to allow it",
	remedy.NameFolder:       "name a file or a folder, or use -d . for this one",
	remedy.KeepLogElsewhere: "use --log-dir DIR or --no-log",
	remedy.ReadWhole:        "pass --whole to have it read",
	remedy.AskEach:          "ask for less, ask each document with --each, or raise --budget",
	remedy.ReadScans:        "pass --ocr, with tesseract installed",
	remedy.RaiseTimeout:     "raise --timeout",
	remedy.RaiseBudget:      "raise --budget",
	remedy.LowerBudget:      "set a lower --budget",
	remedy.RaiseReplyCap:    "ask for less, or raise --max-tokens or --budget",
	remedy.ThinkLess:        "try --reasoning-effort low, or a larger --budget",
	remedy.ShortenQuestion:  "shorten it, pipe long text in as context, or raise --budget",
	remedy.ChooseTools:      "choose some with --tools A,B, or raise --budget",
	remedy.OfferFewerTools:  "choose some with --tools A,B",
	remedy.ChooseAmongTools: "give --tools some of %s",
	remedy.AllowTools:       "pass --allow %s",

	remedy.TryAnotherModel:     "try another --model",
	remedy.WaitOrChangeModel:   "try again %s, or fall back on a model with a limit of its own: --model %s",
	remedy.NameKnownModel:      "name one that it has with --model",
	remedy.UseModel:            "try --model %s",
	remedy.CheckBaseURL:        "check --base-url, which usually ends in /v1",
	remedy.CheckServer:         "check that it is running, and --base-url",
	remedy.CheckNetwork:        "check the network, or use --offline",
	remedy.LeaveOutTemperature: "leave --temperature out",
	remedy.LeaveOutEffort:      "leave --reasoning-effort out",
	remedy.NameVisionModel:     "name a model that can see with --vision-model",
	remedy.WaitOrChangeViewer:  "try again later, or name another with --vision-model",
	remedy.SetKey:              "set GROQ_API_KEY (free at https://console.groq.com/keys), name another server with --base-url, or use --offline, which needs no model",

	remedy.NameEmbedURL:       "name one with --embed-url, such as http://127.0.0.1:11434/v1 for Ollama",
	remedy.CheckEmbedURL:      "check --embed-url, which usually ends in /v1, or search by words with --embed-model none",
	remedy.NameEmbeddingModel: "give --embed-model an embedding model that it has, or none",

	remedy.ReadAllScans: "pass --ocr to read it now",

	remedy.RaiseMaxPages: "raise --max-pages, or name a smaller part of the site",

	remedy.NameRemote:      "use --hosted only with --remote URL",
	remedy.OpenTunnel:      "open a tunnel with `ngrok http 8080`, run `docagent serve docs --transport http --allow-host NAME` with DOCAGENT_SERVE_TOKEN set, and pass --remote https://NAME/mcp",
	remedy.NameServer:      "name one with --server",
	remedy.NameKnownServer: "use %s, or an entry of --mcp-config FILE",
	remedy.CheckRemote:     "check --remote and its token",
	remedy.LeaveOutHosted:  "leave --hosted out, so that docagent can keep to the budget",
	remedy.GiveToken:       giveToken,
	remedy.SignIn:          "run the command once at a terminal, or " + giveToken,

	remedy.ChooseAddress:     "choose another address with --addr",
	remedy.ChooseAuth:        "start the server with DOCAGENT_SERVE_TOKEN set, or with --no-auth to let anyone in",
	remedy.AllowHost:         "start it with --allow-host and that host's name",
	remedy.AllowEachHost:     "give --allow-host one exact name, and repeat it for others",
	remedy.RaiseQueryTimeout: "narrow it, or start the server with a longer --query-timeout",
	remedy.AllowLoadCSV:      "pass the data in params, or start the server with --load-csv",
}

// Explain gives an error's cause, and then its remedy if it has one.
func Explain(err error) string {
	step, details, ok := remedy.Of(err)
	if !ok {
		return err.Error()
	}
	return err.Error() + "; " + fmt.Sprintf(advice[step], details...)
}

// WithFileLines says where a message's flags are set, if the user did not type them.
func (env *Env) WithFileLines(message string) string {
	flags := regexp.MustCompile(`--[a-z-]+`).FindAllString(message, -1)
	slices.Sort(flags)
	for _, flag := range slices.Compact(flags) {
		if value := env.Settings.Get(config.Key(flag[2:])); value.InFile() {
			message += fmt.Sprintf(" (%s comes from %s line %d)", flag, config.FilePath(), value.Line)
		}
	}
	return message
}
