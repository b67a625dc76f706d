package files

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"path"
	"slices"
)

// CanRun reports whether a file of the set is code in any language, or says what to run.
func (s *Set) CanRun(name string) bool {
	if IsCode(name) || PackageFile.Has(name) {
		return true
	}
	if path.Ext(name) != "" || inert.Has(name) {
		return false
	}
	file, _ := s.Peek(name) // An unreadable file has no interpreter line.
	return ScriptExtension(file.Data) != ""
}

// Sums returns the SHA-256 of the bytes of every file that can run or that builds
// the package, by the name that reports show. Those that are known are left out.
func (s *Set) Sums(known func(shown string) bool) map[string][sha256.Size]byte {
	sums := map[string][sha256.Size]byte{}
	for _, name := range slices.Concat(s.Files, s.Excluded) {
		if known(s.show(name)) || !IsCode(name) && !PackageFile.Has(name) && !Script.Has(name) && !runnable.Has(name) && (path.Ext(name) != "" || inert.Has(name)) {
			continue
		}
		raw, err := s.fetch(cmp.Or(s.Links[name], name))
		sums[s.show(name)] = sha256.Sum256([]byte(raw))
		if binary := (binaryError{}); errors.As(err, &binary) {
			sums[s.show(name)] = binary.sum
		}
	}
	return sums
}

// A binaryError stands for a file of which only the sum was kept.
type binaryError struct{ sum [sha256.Size]byte }

func (binaryError) Error() string { return "not text" }
