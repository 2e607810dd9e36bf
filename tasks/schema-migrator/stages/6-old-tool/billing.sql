CREATE TABLE dbversion_log (id INTEGER PRIMARY KEY, script TEXT, action TEXT, ok, ran_at);
INSERT INTO dbversion_log VALUES
  (1, 'V001__customers.sql', 'apply', 't', '2019-02-11 16:40:02'),
  (2, '/srv/billing-2/sql/002_invoices.sql', 'UP', 1, 1551430800),
  (3, 'refresh_views.sql', 'up', 1, '2019-03-01 09:00:05'),
  (5, 'D:\deploy\v3\4_tax.sql', 'up ', 'no', '1970-01-01 00:00:12'),
  (6, '4', 'up', 'Yes', '1583139600'),
  (7, '003_credit_notes.sql', 'up', 'true', 'last tuesday'),
  (8, '003_credit_notes.sql', 'Revert', '1', NULL),
  (9, '004_tax.sql', 'verify', 0, '2021-06-30 23:59:59'),
  (10, '005_dunning.sql', 'up', NULL, '2021-07-01 00:03:10');
