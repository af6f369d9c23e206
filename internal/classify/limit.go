package classify

// asUsageLimit makes a wait of an allowance that is spent until a time that the
// output names. The few seconds that come with a daily quota are no such time.
func (f Finding) asUsageLimit() Finding {
	long := f.RetryAfter > longestRateLimit && (f.SpentQuota() || f.Class == RateLimit)
	if long || f.Code == codeQuotaSpent && f.RetryAfter > 0 {
		f.Class, f.UsageLimit = RateLimit, true
	}
	return f
}
