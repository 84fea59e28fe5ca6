package mcpclient

import (
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"docagent/agent"
)

func TestAChildGetsNoneOfOurKeys(t *testing.T) {
	t.Setenv("GROQ_API_KEY", "gsk_secret")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "aws_secret")
	env := call(t.Context(), t, connect(t, childTarget("modern"), Options{}), "get_env", "")
	if strings.Contains(env, "_secret") || !strings.Contains(env, os.Getenv("PATH")) || !strings.Contains(env, "CHILD=modern") {
		t.Errorf("the child's environment is\n%s", env)
	}
}

func TestAwkwardChildrenStillConnect(t *testing.T) {
	for _, behaviour := range []string{"chatty", "exits on discover", "ignores discover"} {
		t.Run(behaviour, func(t *testing.T) {
			t.Parallel()
			toolNamed(t, connect(t, childTarget(behaviour), Options{firstWait: 500 * time.Millisecond}), "echo")
		})
	}
}

func TestAChildThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	_, err := Connect(t.Context(), childTarget("crash"), Options{})
	wantError(t, err, agent.Unavailable, "exit status 3", "no module named widgets")
	_, err = Connect(t.Context(), Target{Command: "no-such-server"}, Options{})
	wantError(t, err, agent.Unavailable, `there is no command "no-such-server"`)
	_, err = Connect(t.Context(), Target{Command: os.Args[0], Dir: "no-such-folder"}, Options{})
	wantError(t, err, agent.Unavailable, "there is no folder no-such-folder")
	_, err = Connect(t.Context(), childTarget("garbles"), Options{})
	wantError(t, err, agent.Unavailable, "not valid JSON", "NaN")
	_, err = Connect(t.Context(), childTarget("sleep"), impatient)
	wantError(t, err, agent.Unavailable, "no reply within")
}

func TestAChildThatDiesShowsItsStderrAndIsStartedAgain(t *testing.T) {
	server := connect(t, childTarget("modern"), Options{})
	_, err := server.Call(t.Context(), "die", nil)
	wantError(t, err, agent.Unavailable, "exit status 9", "out of cheese")
	if got := call(t.Context(), t, server, "echo", "{}"); got != "{}" {
		t.Errorf("got %q", got)
	}
}

func TestClosingEndsGrandchildren(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("reads /proc")
	}
	server := connect(t, childTarget("modern"), Options{})
	stat := "/proc/" + call(t.Context(), t, server, "spawn", "") + "/stat"
	alive := func() bool {
		state, err := os.ReadFile(stat)
		return err == nil && !strings.Contains(string(state), ") Z ")
	}
	if !alive() {
		t.Fatal("no grandchild was started")
	}
	server.Close()
	eventually(t, "the grandchild's end", func() bool { return !alive() })
}
