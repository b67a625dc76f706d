//go:build training

// Cut shows the training scripts a text as the readers see it, so that passages
// and features have one implementation. It turns each JSON string of its input
// into a line with the text's sentences.
package main

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"log"
	"os"

	"github.com/mcpaudit/mcpaudit/internal/text/disguise"
	"github.com/mcpaudit/mcpaudit/internal/text/linear"
	"github.com/mcpaudit/mcpaudit/internal/text/passage"
)

type sentence struct {
	Plain string `json:"plain"`
	// Features are little-endian 32-bit numbers.
	Features []byte `json:"features"`
}

func main() {
	out := bufio.NewWriter(os.Stdout)
	for in := json.NewDecoder(os.Stdin); in.More(); {
		var text string
		must(in.Decode(&text))
		must(json.NewEncoder(out).Encode(cut(text)))
	}
	must(out.Flush())
}

func cut(text string) []sentence {
	sentences := []sentence{}
	readings, _ := disguise.Undo(text)
	for _, reading := range readings {
		for _, span := range passage.Sentences(reading.Text) {
			words, features := reading.Text[span.Start:span.End], []byte{}
			for _, feature := range linear.AppendFeatures(nil, words) {
				features = binary.LittleEndian.AppendUint32(features, uint32(feature))
			}
			sentences = append(sentences, sentence{passage.Plain(words), features})
		}
	}
	return sentences
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
