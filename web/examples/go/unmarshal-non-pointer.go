// It compiles, and fails every time.
func lastApplied(cache *shopv1.Cache) (shopv1.CacheSpec, error) {
	var applied shopv1.CacheSpec
	err := json.Unmarshal([]byte(cache.Annotations["applied"]), applied)
	return applied, err
}
