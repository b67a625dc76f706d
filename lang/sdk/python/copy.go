package python

import (
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

// Imported implements sdk.Observer. To the code outside it, a copy of an SDK that
// a package carries is that SDK. The copy is still evaluated, like all that ships.
func (f *family) Imported(module *eval.Module) *Value {
	name := strings.TrimSuffix(strings.TrimSuffix(module.Place.File, ".py"), "/__init__")
	folders := strings.Split(name, "/")
	// A copy lies inside another package. At the top it would be the SDK's own repository.
	for i := 1; i < len(folders); i++ {
		root := strings.Join(folders[:i+1], "/")
		if library := f.copyAt(root); library != "" {
			if strings.HasPrefix(f.M.Module().Place.File, root+"/") {
				return nil
			}
			return f.M.Library(library + strings.TrimPrefix(name, root))
		}
	}
	return nil
}

var copyRows = sync.OnceValue(func() []table.Row { return table.Rows("engine/copies.txt") })

// copyAt returns the SDK of which a folder is a copy, or "".
func (f *family) copyAt(folder string) string {
	library, known := f.copies[folder]
	if known {
		return library
	}
	for _, row := range copyRows() {
		if library != "" || !strings.HasSuffix(folder, row.Words[0]) {
			continue
		}
		if file, _ := f.M.Loader().File(folder + "/" + row.Words[1]); file != nil && definesClass(file.Data, row.Words[2]) {
			library = row.Words[0]
		}
	}
	f.copies[folder] = library
	return library
}

// definesClass reports whether source has a class of this name, and does not take the one that it extends from an SDK.
func definesClass(source, name string) bool {
	defines := false
	for line := range strings.Lines(source) {
		if strings.HasPrefix(line, "from ") && slices.Contains(strings.Fields(strings.ReplaceAll(line, ",", " ")), name) {
			return false
		}
		defines = defines || strings.HasPrefix(line, "class "+name+":") || strings.HasPrefix(line, "class "+name+"(")
	}
	return defines
}
