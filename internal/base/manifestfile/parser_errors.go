package manifestfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
)

// The parsers quote the text that they stumbled on. That may be a Secret's value, and what kind of
// object a document holds is not known until it parses, so it is removed from every message.
var (
	quotedValue     = regexp.MustCompile("(?s) `.*`|: (map|\\[\\])\\[?interface.*|, key: .*")
	quotedAnchor    = regexp.MustCompile(`anchor '([^']*)'`)
	quotedCharacter = regexp.MustCompile(`^invalid character '.+?' `)

	linePattern = regexp.MustCompile(`line (\d+): (.*)`)
)

func jsonProblem(err *json.SyntaxError, line int) *Problem {
	message := quotedCharacter.ReplaceAllString(err.Error(), "invalid character ")
	return &Problem{Line: line, Message: message}
}

// yamlProblems turns the parser's error, whose lines count from the document, into at least one Problem.
func yamlProblems(err error, doc Document) []Problem {
	message := quotedValue.ReplaceAllString(err.Error(), "")
	var found []Problem
	for _, match := range linePattern.FindAllStringSubmatch(message, -1) {
		line, _ := strconv.Atoi(match[1])
		found = append(found, Problem{Line: doc.SourceLine + line - 1, Message: match[2]})
	}
	if found != nil {
		return found
	}
	problem := Problem{Line: doc.Line, Message: strings.TrimPrefix(message, "yaml: ")}
	if anchor := quotedAnchor.FindStringSubmatch(message); anchor != nil {
		before, _, _ := bytes.Cut(doc.Source, []byte("*"+anchor[1]))
		problem = Problem{Line: doc.SourceLine + bytes.Count(before, []byte("\n")), Message: "an anchor's value contains itself"}
		if strings.Contains(message, "unknown anchor") {
			problem.Message = "a value starts with *, but names no anchor; put it in quotes if it is text"
		}
	} else if strings.Contains(message, "map key") {
		problem.Line = cmp.Or(nestedKeyLine(doc), doc.Line)
	}
	return []Problem{problem}
}
