package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"gnomon/internal/server/site"
	"gnomon/study"
)

const (
	// Each answer takes a core, so further requests are refused rather than queued.
	maxAnswers       = 4
	maxAnswerTime    = time.Minute
	maxQuestionBytes = 1000
)

func (s *server) addSun(studies site.Studies) {
	answers := semaphore.NewWeighted(maxAnswers)
	s.HandleFunc("GET /sun", func(w http.ResponseWriter, r *http.Request) {
		question, format, err := parseQuestion(r.URL.RawQuery)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		if !answers.TryAcquire(1) {
			refuse(w, r, errBusy)
			return
		}
		defer answers.Release(1)
		ctx, cancel := context.WithTimeout(r.Context(), maxAnswerTime)
		defer cancel()
		report, err := studies.Answer(ctx, question)
		var body []byte
		if err == nil {
			body, err = json.Marshal(report)
		}
		switch {
		case errors.As(err, new(study.Refusal)):
			http.Error(w, err.Error(), http.StatusBadRequest)
		case err != nil && ctx.Err() != nil:
			const advice = "the answer took over a minute; what was fetched is kept, so ask again"
			http.Error(w, advice, http.StatusGatewayTimeout)
		case err != nil:
			refuse(w, r, err)
		case format == "csv":
			s.send(w, r, newResponse("text/csv; charset=utf-8", report.CSV()).gzipped())
		case format == "horizon":
			file, caveats := report.HorizonFile()
			w.Header().Set("Gnomon-Caveats", strings.Join(caveats, " ")) // the file has no room for them
			s.send(w, r, newResponse("text/plain; charset=utf-8", file))
		default:
			s.send(w, r, newResponse("application/json", body).gzipped())
		}
	})
}

// parseQuestion refuses a parameter that it does not know, since a misspelt one would silently get another answer.
func parseQuestion(query string) (none site.Question, format string, _ error) {
	// A time's offset is often written with its plus sign unescaped, which would otherwise read as a space.
	parameters, err := url.ParseQuery(offsetPlus.ReplaceAllString(query, "$1%2B$2"))
	if err != nil || len(query) > maxQuestionBytes {
		return none, "", fmt.Errorf("the query must be well formed, and of at most %d bytes", maxQuestionBytes)
	}
	var p site.QueryParameters
	var year string
	known := map[string]*string{
		"at": &p.At, "time": &p.Time, "date": &p.Date, "above": &p.Above, "height": &p.Height,
		"tilt": &p.Tilt, "azimuth": &p.Azimuth, "year": &year, "format": &format,
	}
	for name, values := range parameters {
		if known[name] == nil || len(values) > 1 {
			names := strings.Join(slices.Sorted(maps.Keys(known)), ", ")
			return none, "", fmt.Errorf("%q must be one of %s, and given once", name, names)
		}
		*known[name] = values[0]
	}
	if !slices.Contains([]string{"", "json", "csv", "horizon"}, format) {
		return none, "", errors.New("format must be json, csv or horizon")
	}
	if p.Year, err = strconv.ParseBool(cmp.Or(year, "0")); err != nil {
		return none, "", errors.New("year must be 1 or 0; date says which year")
	}
	p.Year = p.Year || format == "horizon" // a skyline serves the whole year
	question, err := p.Question("")
	return question, format, err
}

var offsetPlus = regexp.MustCompile(`(\d)\+(\d\d(?::|%3A)\d\d(?:&|$))`)
