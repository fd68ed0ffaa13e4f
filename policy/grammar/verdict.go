package grammar

import (
	"errors"
	"strings"
)

const requestID = `a-[0-9a-f]{8}`

// Word is what the operator says to a request.
type Word string

// The words.
const (
	Approve Word = "approve"
	Deny    Word = "deny"
	Answer  Word = "answer"
)

type (
	// Approvals lists the requests that wait.
	Approvals struct{}
	// Verdict is the operator's word on a request. Text is the reason or the answer, verbatim.
	Verdict struct {
		Word Word
		ID   string
		Text string
	}
)

// Line is the verdict as it is typed.
func (v Verdict) Line() string { return strings.TrimSpace(string(v.Word) + " " + v.ID + " " + v.Text) }

// verdict reads what follows one of the words. All three are common verbs, so only a missing or malformed id is a near miss.
func verdict(word Word, line, rest string, c Context) (Command, error) {
	id, text := cutWord(rest)
	switch w := (words{id}); {
	case word == Approve && text == "" && !w.is(requestID) && c.names(strings.Trim(rest, marks)):
		// It may be a shift's task.
		return Verdict{Word: word, ID: strings.Trim(rest, marks)}, nil
	case !w.is(requestID):
		if text == "" || w.is(`a-[0-9a-f]+`) {
			return nil, refuse(words{string(word)}, "give one id that `approvals` lists, like a-1a2b3c4d"+asText(line, c))
		}
		return nil, nil
	case word == Answer && text == "":
		return nil, errors.New("`answer` needs the answer: `answer " + id + " <text>`")
	case word != Approve:
		return Verdict{word, id, text}, nil
	case len(firstWords(text).after("please|now|thanks")) > 0:
		return nil, errors.New("`approve` takes one id and nothing else, since it allows that call exactly as it is. To ask for a change, type `deny " + id + " <reason>`")
	}
	return Verdict{Word: word, ID: id}, nil
}
