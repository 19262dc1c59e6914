// Package memo caches the results of a function, within a budget of bytes.
package memo

import (
	"context"

	"github.com/maypok86/otter/v2"
)

// entryBytes covers the cache's own record, so that empty results count too.
const entryBytes = 200

// Func gives the value of a key, or gives up when the context ends.
type Func[K comparable, V any] = func(context.Context, K) (V, error)

// New returns compute with a cache in front of it. Errors are not cached. Concurrent calls with the same key share one
// computation, so compute may call the result only with other keys.
func New[K comparable, V any](budgetBytes uint64, sizeBytes func(V) int, compute Func[K, V]) Func[K, V] {
	cache := otter.Must(&otter.Options[K, V]{
		MaximumWeight: budgetBytes,
		Weigher:       func(_ K, value V) uint32 { return uint32(sizeBytes(value) + entryBytes) },
	})
	var flights Flights[K, V]
	return func(ctx context.Context, key K) (V, error) {
		if value, held := cache.GetIfPresent(key); held {
			return value, nil
		}
		return flights.Do(ctx, key, func(ctx context.Context) (V, error) {
			// Another computation may have finished since the first lookup.
			if entry, held := cache.GetEntryQuietly(key); held {
				return entry.Value, nil
			}
			value, err := compute(ctx, key)
			// A cancelled computation may be incomplete, even if it returns no error.
			if err == nil && ctx.Err() == nil {
				cache.Set(key, value)
			}
			return value, err
		})
	}
}

// Once is sync.OnceValues for what may fail for a while: it tries again until it succeeds.
func Once[V any](compute func(context.Context) (V, error)) func(context.Context) (V, error) {
	const budgetBytes = 1 << 20 // far more than its one entry weighs, so that is never evicted
	weightless := func(V) int { return 0 }
	cached := New(budgetBytes, weightless, func(ctx context.Context, _ struct{}) (V, error) { return compute(ctx) })
	return func(ctx context.Context) (V, error) { return cached(ctx, struct{}{}) }
}
