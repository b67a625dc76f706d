package irtest

import (
	"flag"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

var update = flag.Bool("update-ir", false, "rewrite the .ir files in testdata")

// Samples returns the source files in the calling package's testdata.
func Samples(tb testing.TB) (files []*model.File) {
	tb.Helper()
	paths, err := filepath.Glob("testdata/*")
	if err != nil || len(paths) == 0 {
		tb.Fatalf("no samples: %v", err)
	}
	for _, path := range paths {
		if extension := filepath.Ext(path); extension == "" || extension == ".ir" {
			continue
		}
		data, err := os.ReadFile(filepath.Clean(path))
		if err != nil {
			tb.Fatal(err)
		}
		files = append(files, &model.File{Path: path, Data: string(data)})
	}
	return files
}

// Golden compares what lower makes of each sample with the .ir file beside it.
func Golden(t *testing.T, lower func(*model.File) *ir.Module) {
	t.Helper()
	for _, file := range Samples(t) {
		t.Run(filepath.Base(file.Path), func(t *testing.T) {
			module := lower(file)
			var readers sync.WaitGroup // functions are lowered by whoever comes first
			for range 4 {
				readers.Go(func() {
					if err := Check(module, nil); err != nil {
						t.Error(err)
					}
				})
			}
			readers.Wait()
			if *update {
				if err := os.WriteFile(file.Path+".ir", []byte(Print(module)), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(file.Path + ".ir")
			if diff := cmp.Diff(string(want), Print(module)); err != nil || diff != "" {
				t.Errorf("after a deliberate change, run with -update-ir: %v\n%s", err, diff)
			}
		})
	}
}
