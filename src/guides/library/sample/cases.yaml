# A fictional online shop's notes. A model wrote the notes and the labels,
# from what an asker would want and without running the search.
format: 1
labels: model-labelled
sources:
  - path: notes
  - { path: finance, namespace: finance }
  - { path: own, visibility: private }
  - { path: teammate/shared, teammate: true }
  - { path: teammate/private, teammate: true, visibility: private }
cases:
  - group: keywords
    query: how do I roll back a bad release
    expect: [notes/runbooks/releases.md#Rolling back]
  - group: keywords
    query: promoting a replica
    expect: [notes/runbooks/database-failover.md#Promote the replica]
  - group: keywords
    query: pg_rewind
    expect: [notes/runbooks/database-failover.md#Afterwards]
  - group: keywords
    query: UNABLE_TO_VERIFY_LEAF_SIGNATURE
    expect: [notes/runbooks/certificates.md#Troubleshooting]
  - group: keywords
    query: when are certificates renewed
    expect: [notes/runbooks/certificates.md#Automatic renewal]
  - group: keywords
    query: can I deploy on a Friday afternoon
    expect: [notes/runbooks/releases.md#Freeze]
  - group: keywords
    query: what stops us from charging a customer twice
    expect: [notes/decisions/payment-retries.md#Idempotency]
  - group: keywords
    query: why did checkout go down during the spring sale
    expect: [notes/postmortems/checkout-outage.md#Cause]
  - group: keywords
    query: default_pool_size
    expect: [notes/measurements/connection-pool.md#Results]
  - group: keywords
    query: how many database connections should the pool have
    expect: [notes/measurements/connection-pool.md#Results]
  - group: keywords
    query: who gets paged if nobody acknowledges
    expect: [notes/runbooks/on-call.md#Escalation]
  - group: keywords
    query: verify backup
    expect: [notes/decisions/backups.md#Verification]
  - group: keywords
    query: allkeys-lru evictions
    expect: [notes/postmortems/mass-logout.md#What happened]
  - group: keywords
    query: canary traffic percentage
    expect: [notes/runbooks/releases.md#Canary]
  - group: keywords
    query: on-call handover
    expect: [notes/runbooks/on-call.md#Rotation]

  - group: chinese
    query: 消息队列积压了怎么办
    expect: [notes/zh/message-queue.md]
  - group: chinese
    query: 消费者最多可以扩到多少个
    expect: [notes/zh/message-queue.md#扩容消费者]
  - group: chinese
    query: 死信 重新投递
    expect: [notes/zh/message-queue.md#死信处理]
  - group: chinese
    query: 如何防止缓存穿透
    expect: [notes/zh/product-cache.md#缓存穿透]
  - group: chinese
    query: 页面为什么显示旧价格
    expect: [notes/zh/stale-price.md#原因]
  - group: chinese
    query: 日志里的手机号怎么脱敏
    expect: [notes/zh/logging.md#脱敏]
  - group: chinese
    query: 日志保存多久
    expect: [notes/zh/logging.md#保存期限]

  - group: japanese
    query: サムネイルの画像形式は何ですか
    expect: [notes/ja/thumbnails.md#画像形式]
  - group: japanese
    query: ワーカーがメモリ不足で落ちる
    expect: [notes/ja/thumbnails.md#メモリ不足への対処]

  - group: conflict
    query: how long are backups kept
    expect: [notes/decisions/backups.md#Retention, notes/measurements/storage-review.md#Recommendation]
  - group: conflict
    query: database backup retention days
    expect: [notes/decisions/backups.md, notes/measurements/storage-review.md]
  - group: conflict
    query: how many times should we retry the payment gateway
    expect: [notes/decisions/payment-retries.md#Retry policy, notes/postmortems/checkout-outage.md#Actions]
  - group: conflict
    query: where should sessions be stored
    expect: [notes/decisions/session-store.md#Decision, notes/postmortems/mass-logout.md#Recommendation]
  - group: conflict
    query: sessions Redis or PostgreSQL
    expect: [notes/decisions/session-store.md, notes/postmortems/mass-logout.md]
  - group: conflict
    query: 商品缓存的过期时间是多少
    expect: [notes/zh/product-cache.md#过期时间, notes/zh/stale-price.md#改进措施]

  - group: access
    query: annual hosting budget
    namespace: finance
    expect: [finance/budget.md#Annual plan]
  - group: access
    query: annual hosting budget
    forbid: [finance/budget.md]
  - group: access
    query: how long are invoices kept
    namespace: finance
    expect: [finance/invoices.md#Retention]
    forbid: [notes/decisions/backups.md]
  - group: access
    query: supplier payment terms
    forbid: [finance/invoices.md]
  - group: access
    query: autocomplete trigram index
    expect: [own/search-prototype.md#Findings]
  - group: access
    query: how do I quarantine a flaky test
    expect: [teammate/shared/flaky-tests.md#Quarantine]
    forbid: [teammate/private/vendor-draft.md]
  - group: access
    query: CDN contract discount
    forbid: [teammate/private/vendor-draft.md]
  - group: access
    query: CDN contract discount
    namespace: finance
    forbid: [teammate/private/vendor-draft.md]

  - group: no answer
    query: how do I request parental leave
    expect: []
  - group: no answer
    query: Kubernetes ingress annotations
    expect: []
  - group: no answer
    query: which font does the mobile app use
    expect: []
  - group: no answer
    query: database schema for loyalty points
    expect: []
  - group: no answer
    query: how do I rotate my SSH key
    expect: []
  - group: no answer
    query: payment in cryptocurrency
    expect: []
  - group: no answer
    query: office printer troubleshooting
    expect: []
  - group: no answer
    query: 如何申请办公室门禁卡
    expect: []
  - group: no answer
    query: 推荐模型的训练时间
    expect: []
