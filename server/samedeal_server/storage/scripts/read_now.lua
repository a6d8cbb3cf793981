-- uses: serving

return {now = now}
