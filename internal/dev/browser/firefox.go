package browser

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// Firefox starts a headless Firefox for the length of a test. It is driven over
// WebDriver BiDi, which Firefox speaks by itself. Use one tab of it at a time.
func Firefox(t testing.TB) *Browser {
	t.Helper()
	path, downloads := program(t, "firefox-esr", "firefox"), t.TempDir()
	s := &session{}
	if err := s.start(t, path, downloads); err != nil {
		t.Fatal("starting Firefox: ", err)
	}
	return &Browser{downloads, func(b *Tab) page {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		b.Cleanup(cancel)
		b.ctx, s.tab = ctx, b
		var created struct{ Context string }
		b.must(s.call(ctx, "browsingContext.create", object{"type": "tab"}, &created))
		p := firefoxPage{s, created.Context}
		b.Cleanup(func() { b.must(p.do(ctx, "browsingContext.close", object{}, nil)) })
		return p
	}}
}

// object is a JSON object of the protocol.
type object = map[string]any

// session is the connection to a Firefox.
type session struct {
	conn   *websocket.Conn
	lastID int
	tab    *Tab // hears the events
}

func (s *session) start(t testing.TB, path, downloads string) error {
	profile := t.TempDir()
	const toChosenFolder = 2
	prefs := fmt.Sprintf("user_pref(%q, %d);\nuser_pref(%q, %q);\nuser_pref(%q, false);\n",
		"browser.download.folderList", toChosenFolder, "browser.download.dir", downloads, "browser.download.alwaysOpenPanel")
	if err := os.WriteFile(filepath.Join(profile, "user.js"), []byte(prefs), 0o666); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 4*patience)
	t.Cleanup(cancel)
	firefox := exec.CommandContext(ctx, path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	firefox.Env = append(os.Environ(), "HOME="+profile)
	stderr, err := firefox.StderrPipe()
	if err == nil {
		err = firefox.Start()
	}
	if err != nil {
		return err
	}
	t.Cleanup(func() {
		// An orderly end stops its child processes before the profile is removed.
		if s.conn == nil || s.call(ctx, "browser.close", object{}, nil) != nil {
			cancel()
		}
		_ = firefox.Wait()
	})

	address, err := listeningAt(stderr)
	if err != nil {
		return err
	}
	if s.conn, _, err = websocket.Dial(ctx, address+"/session", nil); err != nil {
		return err
	}
	s.conn.SetReadLimit(-1) // a PDF comes as one message
	return errors.Join(
		s.call(ctx, "session.new", object{"capabilities": object{}}, nil),
		s.call(ctx, "session.subscribe", object{"events": []string{"log.entryAdded", "network.beforeRequestSent"}}, nil))
}

// listeningAt reads the address that Firefox announces, and then drops all else that it prints.
func listeningAt(stderr io.Reader) (string, error) {
	var printed []string
	for lines := bufio.NewScanner(stderr); lines.Scan(); printed = append(printed, lines.Text()) {
		if address, ok := strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on "); ok {
			go func() { _, _ = io.Copy(io.Discard, stderr) }()
			return address, nil
		}
	}
	return "", fmt.Errorf("it ended with: %s", strings.Join(printed, "\n"))
}

// message is a reply or an event.
type message struct {
	ID             int
	Result         json.RawMessage
	Error, Message string
	Method         string
	Params         struct {
		Type, Text string
		Request    struct{ URL string }
	}
}

// call sends a command, and passes events on until its reply comes.
func (s *session) call(ctx context.Context, method string, params object, result any) error {
	s.lastID++
	if err := wsjson.Write(ctx, s.conn, object{"id": s.lastID, "method": method, "params": params}); err != nil {
		return err
	}
	for {
		var m message
		switch err := wsjson.Read(ctx, s.conn, &m); {
		case err != nil:
			return fmt.Errorf("%s: %w", method, err)
		case m.Error != "":
			return fmt.Errorf("%s: %s: %s", method, m.Error, m.Message)
		case m.ID == s.lastID && result == nil:
			return nil
		case m.ID == s.lastID:
			return json.Unmarshal(m.Result, result)
		case s.tab == nil:
		case m.Method == "network.beforeRequestSent":
			s.tab.hearRequest(m.Params.Request.URL)
		case m.Params.Type == "javascript":
			s.tab.hear("exception: " + m.Params.Text)
		default:
			s.tab.hear("console: " + m.Params.Text)
		}
	}
}

type firefoxPage struct {
	*session
	context string
}

func (p firefoxPage) do(ctx context.Context, method string, params object, result any) error {
	params["context"] = p.context
	return p.call(ctx, method, params, result)
}

func (p firefoxPage) evaluate(ctx context.Context, expression string) (string, error) {
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	err := p.call(ctx, "script.evaluate", object{"expression": expression, "awaitPromise": true, "target": object{"context": p.context}}, &reply)
	if reply.ExceptionDetails != nil {
		err = errors.New(reply.ExceptionDetails.Text)
	}
	return reply.Result.Value, err
}

func (p firefoxPage) navigate(ctx context.Context, address string) error {
	return p.do(ctx, "browsingContext.navigate", object{"url": address, "wait": "complete"}, nil)
}

func (p firefoxPage) reload(ctx context.Context) error {
	return p.do(ctx, "browsingContext.reload", object{"wait": "complete"}, nil)
}

func (p firefoxPage) resize(ctx context.Context, s Screen) error {
	return p.do(ctx, "browsingContext.setViewport", object{"viewport": object{"width": s.Width, "height": s.Height}}, nil)
}

func (p firefoxPage) perform(ctx context.Context, device string, actions []object) error {
	return p.do(ctx, "input.performActions", object{"actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

func (p firefoxPage) click(ctx context.Context, x, y float64, times int) error {
	presses := slices.Repeat([]object{{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}}, times)
	err := p.perform(ctx, "pointer", append([]object{{"type": "pointerMove", "x": int(x), "y": int(y)}}, presses...))
	return errors.Join(err, p.do(ctx, "input.releaseActions", object{}, nil)) // or the next click would count on from these
}

// webDriverKeys are the code points that WebDriver has for keys without a letter.
var webDriverKeys = map[string]string{
	kb.Tab: "\ue004", kb.Enter: "\ue006", kb.Escape: "\ue00c", kb.End: "\ue010", kb.Home: "\ue011",
	kb.ArrowLeft: "\ue012", kb.ArrowUp: "\ue013", kb.ArrowRight: "\ue014", kb.ArrowDown: "\ue015",
}

func (p firefoxPage) press(ctx context.Context, keys string) error {
	var actions []object
	for _, letter := range keys {
		key := cmp.Or(webDriverKeys[string(letter)], string(letter))
		actions = append(actions, object{"type": "keyDown", "value": key}, object{"type": "keyUp", "value": key})
	}
	return p.perform(ctx, "key", actions)
}

func (p firefoxPage) print(ctx context.Context) ([]byte, error) {
	var reply struct{ Data []byte }
	err := p.do(ctx, "browsingContext.print", object{}, &reply)
	return reply.Data, err
}
