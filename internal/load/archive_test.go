package load

import (
	"archive/tar"
	"archive/zip"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"testing"
)

// A member is a file or a link of an archive. A size is claimed, and not written.
type member struct {
	name, content, link string
	size                int64
}

func zipped(tb testing.TB, members ...member) string {
	tb.Helper()
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for _, m := range members {
		header, create := &zip.FileHeader{Name: m.name, UncompressedSize64: uint64(m.size)}, archive.CreateHeader
		if m.link != "" {
			header.SetMode(fs.ModeSymlink)
		}
		if m.size > 0 {
			create = archive.CreateRaw
		}
		file, err := create(header)
		if err == nil {
			_, err = io.WriteString(file, m.content+m.link)
		}
		if err != nil {
			tb.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		tb.Fatal(err)
	}
	return out.String()
}

func tarred(tb testing.TB, members ...member) string {
	tb.Helper()
	var out strings.Builder
	archive := tar.NewWriter(&out)
	for _, m := range members {
		header := &tar.Header{Name: m.name, Linkname: m.link, Size: cmp.Or(m.size, int64(len(m.content)))}
		if m.link != "" {
			header.Typeflag = tar.TypeSymlink
		}
		headerErr := archive.WriteHeader(header)
		if _, err := io.WriteString(archive, m.content); errors.Join(headerErr, err) != nil {
			tb.Fatal(headerErr, err)
		}
	}
	archive.Close() // It fails, as it should, after a claimed size.
	return out.String()
}

func gzipped(data string) string {
	var out strings.Builder
	packer := gzip.NewWriter(&out)
	_, _ = io.WriteString(packer, data) // A Builder takes everything.
	packer.Close()
	return out.String()
}

func TestArchivesAreReadInPlace(t *testing.T) {
	members := []member{
		{name: "package/tools.json", content: listing},
		{name: "package/dist/a.js", content: "dig()"},
		{name: "package/b.js", link: "dist/a.js"},
		{name: "package/node_modules/c/tools.json", content: listing},
	}
	signature := "MCPB_SIG_V1" + strings.Repeat("s", 70_000) + "MCPB_SIG_END"
	for name, data := range map[string]string{
		"a.tgz": gzipped(tarred(t, members...)), "a.tar": tarred(t, members...), "a.whl": zipped(t, members...),
		"signed.mcpb": zipped(t, members...) + signature, "misnamed.json": zipped(t, members...), "-": zipped(t, members...),
	} {
		t.Run(name, func(t *testing.T) {
			tree{name: data}.enter(t)
			target := mustOpen(t, name, Options{Stdin: strings.NewReader(data)})
			file, err := target.Tree.Read("b.js")
			if err != nil || file.Path != name+"!/package/b.js" || file.Data != "dig()" {
				t.Errorf("read %+v, %v", file, err)
			}
			got := fmt.Sprint(target.Tree.Files, target.Skipped, outline(Join(target, nil, nil, nil)))
			if want := "[b.js dist/a.js tools.json] [{" + name + "!/package/node_modules dependencies}]listing tools[dig]"; got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		})
	}
}

func TestOddEntriesAreGaps(t *testing.T) {
	for name, odd := range map[string]member{
		"leaves the folder": {name: "../a.py", content: "a"},
		"absolute":          {name: "/a.py", content: "a"},
		"backslashes":       {name: `..\a.py`, content: "a"},
		"repeated":          {name: "tools.json", content: listing},
		"link out":          {name: "a.py", link: "../a.py"},
		"absolute link":     {name: "a.py", link: "/a.py"},
		"link to itself":    {name: "a.py", link: "a.py"},
	} {
		for _, pack := range []func(testing.TB, ...member) string{zipped, tarred} {
			data := pack(t, member{name: "tools.json", content: listing}, odd)
			if got := outline(Join(mustOpen(t, "-", Options{Stdin: strings.NewReader(data)}), nil, nil, nil)); got != "listing tools[dig] !unread" {
				t.Errorf("%s: got %s", name, got)
			}
		}
	}
}

func TestEntriesThatOverwriteEachOther(t *testing.T) {
	for names, clash := range map[string]bool{
		"a.py A.py": true, "a.py a.py.": true, "é.py e\u0301.py": true, "g/a.py g-1.data/purelib/g/a.py": true,
		"package/package.json other/a.js": true, "g/package.json g/a.js h/a.js": true,
		"README.md readme.md": false, "g/a.py h/a.py": false, "g/package.json h/package.json": false,
	} {
		members := []member{{name: "tools.json", content: listing}}
		for name := range strings.FieldsSeq(names) {
			members = append(members, member{name: name, content: "{}"})
		}
		got := outline(Join(mustOpen(t, "-", Options{Stdin: strings.NewReader(tarred(t, members...))}), nil, nil, nil))
		if strings.Contains(got, "!unread") != clash {
			t.Errorf("%s: got %s", names, got)
		}
	}
}

func TestArchiveLimits(t *testing.T) {
	many := make([]member, 200_001)
	for i := range many {
		many[i].name = "a/"
	}
	packed := gzipped(tarred(t, member{name: "a.py", content: strings.Repeat("dig()\n", 1000)}))
	for _, c := range []struct{ data, want string }{
		{zipped(t, member{name: "a", size: 600 << 20}, member{name: "b", size: 600 << 20}), "limit of 1 GB"},
		{tarred(t, member{name: "a", size: 2 << 30}), "limit of 1 GB"},
		{zipped(t, many...), "limit of 200,000 entries"},
		{gzipped(strings.Repeat(" ", 32<<20+1)), "limit of 32 MB"},
		{packed[:len(packed)-20], "truncated"},
		{zipped(t, member{name: "a.py"})[:40], "truncated"},
	} {
		if _, err := openAndRead(t.Context(), "-", Options{Stdin: strings.NewReader(c.data)}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
	data := zipped(t, member{name: "tools.json", content: listing}, member{name: "big.json", size: 33 << 20}, member{name: "lying.json", content: listing, size: 1})
	if got := outline(Join(mustOpen(t, "-", Options{Stdin: strings.NewReader(data)}), nil, nil, nil)); got != "listing tools[dig] !unread !unread" {
		t.Errorf("entries that are too large give %s", got)
	}
}
