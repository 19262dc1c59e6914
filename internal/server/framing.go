package server

import (
	"fmt"
	"regexp"
	"strings"
)

var originPattern = regexp.MustCompile(`^https?://(\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)*(:([0-9]+|\*))?$`)

// ParseOrigins validates the origins that may frame the pages, since they go into a header.
func ParseOrigins(given []string) (origins []string, err error) {
	for _, text := range given {
		origin := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), "/")
		if !originPattern.MatchString(origin) {
			return nil, fmt.Errorf(
				"%q must be an origin with no path, such as https://example.org or https://*.example.org", text)
		}
		origins = append(origins, origin)
	}
	return origins, nil
}
