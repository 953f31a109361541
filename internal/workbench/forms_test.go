package workbench_test

import (
	"bufio"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/ckptsim/ckptsim/cmd/ckptsim/cli"
	"github.com/ckptsim/ckptsim/internal/dev/site"
)

// TestMain puts the program on PATH.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"ckptsim": func() { os.Exit(cli.Main()) }})
}

func printedBy(t testing.TB, commandLine string) []byte {
	printed, err := exec.Command("ckptsim", strings.Fields(commandLine)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return printed
}

// forms are the two ways to host the workbench. Each start returns the page's address.
var forms = []struct {
	name  string
	start func(testing.TB) string
}{{"serve", startServe}, {"static", startStatic}}

func startServe(t testing.TB) string {
	serve := exec.CommandContext(t.Context(), "ckptsim", "serve")
	stdout, err := serve.StdoutPipe()
	if err == nil {
		err = serve.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = serve.Wait() })
	address, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil || !strings.HasPrefix(address, "http://127.0.0.1:") {
		t.Fatalf("the first line is %q (%v)", address, err)
	}
	return strings.TrimSpace(address)
}

// startStatic serves the built files from a subfolder, and fails the test if the page sends the server anything.
func startStatic(t testing.TB) string {
	built, err := site.Files("")
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("the static workbench has %d bytes", site.Size(built))
	const folder = "course/workbench/"
	files := fstest.MapFS{}
	for name, data := range built {
		files[folder+name] = &fstest.MapFile{Data: data}
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if name := strings.TrimPrefix(r.RequestURI, "/"+folder); r.Method != http.MethodGet || name != "" && built[name] == nil {
			t.Errorf("the page sent %s %s", r.Method, r.RequestURI)
		}
		http.FileServerFS(files).ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/" + folder
}
